dialects: [tsql, fabric, postgres, spark, duckdb, dbt]
out: generated
dbt:
  project: retail
  adapters: [duckdb, postgres]
  seeds: data/2026-03-01
