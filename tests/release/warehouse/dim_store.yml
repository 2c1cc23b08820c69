# In dbt this is a snapshot.
dimension: released_dw.dim_store
source: {table: released_stg.store}
business_key: {store_number: int}
surrogate_key: store_key
durable_key: site_key
columns:
  store_name: {type: string(40), scd: 1}
  region: {type: string(40), scd: 2}
history: {hash: row_hash}
deletes: {when_absent: true}
