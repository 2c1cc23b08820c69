dimension: dw.dim_spellings
source: {table: stg.spellings}
business_key: {id: int}
surrogate_key: spellings_key
columns:
  c1: {type: boolean, scd: 2}
  c2: {type: bool, scd: 2}
  c3: {type: bit, scd: 2}
  c4: {type: smallint, scd: 2}
  c5: {type: int2, scd: 2}
  c6: {type: tinyint, scd: 2}
  c7: {type: int, scd: 2}
  c8: {type: integer, scd: 2}
  c9: {type: int4, scd: 2}
  c10: {type: bigint, scd: 2}
  c11: {type: int8, scd: 2}
  c12: {type: long, scd: 2}
  c13: {type: "decimal(38,10)", scd: 2}
  c14: {type: "numeric(9,2)", scd: 2}
  c15: {type: "number(9,2)", scd: 2}
  c16: {type: "dec(9,2)", scd: 2}
  c17: {type: double, scd: 2}
  c18: {type: double precision, scd: 2}
  c19: {type: float, scd: 2}
  c20: {type: float8, scd: 2}
  c21: {type: string, scd: 2}
  c22: {type: string(5), scd: 2}
  c23: {type: varchar(5), scd: 2}
  c24: {type: nvarchar(max), scd: 2}
  c25: {type: character varying(5), scd: 2}
  c26: {type: text, scd: 2}
  c27: {type: char(3), scd: 2}
  c28: {type: nchar(3), scd: 2}
  c29: {type: character(3), scd: 2}
  c30: {type: date, scd: 2}
  c31: {type: timestamp, scd: 2}
  c32: {type: timestamp without time zone, scd: 2}
  c33: {type: timestamp_ntz, scd: 2}
  c34: {type: datetime, scd: 2}
  c35: {type: datetime2(3), scd: 2}
  c36: {type: timestamptz, scd: 2}
  c37: {type: timestamp with time zone, scd: 2}
  c38: {type: timestamp_ltz, scd: 2}
  c39: {type: datetimeoffset, scd: 2}
  c40: {type: uuid, scd: 2}
  c41: {type: uniqueidentifier, scd: 2}
  c42: {type: binary, scd: 2}
  c43: {type: varbinary(16), scd: 2}
  c44: {type: bytea, scd: 2}
  c45: {type: blob, scd: 2}
history: {hash: row_hash}
