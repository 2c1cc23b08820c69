paths: [dimensions, fact_sales.yml]
out: generated
quote: always
defaults:
  unknown_member: true
  key_match: exact
  history: {valid_from: ValidFrom}
  late: fail
postgres: {schemas: {dw: public}}
tsql: {utf8_hashes: true}
spark: {format: delta, load: atomic}
dbt: {project: released, profile: warehouse, snapshots: block, existing_project: true}
