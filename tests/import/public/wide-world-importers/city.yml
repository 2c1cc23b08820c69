# Near: a source row that changes no column makes no version.
dimension: Dimension.City
source: {table: Integration.City_Staging, effective_at: Valid From, effective_until: Valid To}
business_key: {WWI City ID: int}
surrogate_key: {name: City Key, type: int, strategy: sequence}
columns:
  City: {type: string(50), scd: 2, nullable: false}
  State Province: {type: string(50), scd: 2, nullable: false}
  Country: {type: string(60), scd: 2, nullable: false}
  Continent: {type: string(30), scd: 2, nullable: false}
  Sales Territory: {type: string(50), scd: 2, nullable: false}
  Region: {type: string(30), scd: 2, nullable: false}
  Subregion: {type: string(30), scd: 2, nullable: false}
  Location: {type: {tsql: sys.geography}, scd: 2}
  Latest Recorded Population: {type: bigint, scd: 2, nullable: false}
history:
  valid_from: Valid From
  valid_to: Valid To
  current_flag: false
  last_seen: false
  grain: timestamp
  open_end: "9999-12-31 23:59:59.9999999"
unknown_member:
  key: 0
  values: {WWI City ID: 0, City: Unknown, State Province: N/A, Country: N/A, Continent: N/A, Sales Territory: N/A, Region: N/A, Subregion: N/A, Latest Recorded Population: 0}
audit: {inserted_run: {name: Lineage Key, type: int}}
