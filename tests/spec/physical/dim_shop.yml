dimension: dw.dim_shop
source: {table: other.stg.everything}
business_key: {code: string(10)}
surrogate_key: shop_key
columns:
  town: {type: string(40), scd: 2, from: e}
  opened_on: {type: date, scd: 1, from: f}
history: {current_flag: {values: [Y, N]}}
unknown_member: true
inferred: {flag: is_inferred}
physical:
  postgres:
    indexes: &indexes [town, {columns: [opened_on, town], include: code, unique: true, current_only: true, name: ux_opening}]
    tablespace: fast
    properties: {autovacuum_enabled: false}
  tsql: {indexes: *indexes, filegroup: DIMENSIONS, compression: page}
  spark: {partition_by: false, properties: {delta.enableChangeDataFeed: true}}
