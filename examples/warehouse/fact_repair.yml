fact: dw.fact_repair
description: An accumulating snapshot, from the workshop's log. A repair's last entry stands.
source: {table: stg.repair, order_by: {name: entry, type: bigint}}
key: {repair_id: int}
surrogate_key: repair_key
columns:
  cost: {type: "decimal(8,2)", default: 0}
lookups:
  reported_date_key: {dimension: dw.dim_date, match: {full_date: reported_on}}
  mended_date_key: {dimension: dw.dim_date, match: {full_date: mended_on}, when_null: keep}
deletes: {column: is_withdrawn}
