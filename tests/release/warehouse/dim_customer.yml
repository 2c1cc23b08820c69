# A nightly copy, with the engine's own keys. In dbt it is an incremental model.
dimension: released_dw.dim_customer
source: {table: released_stg.customer}
business_key: {id: int}
surrogate_key: customer_key
durable_key: {name: person_key, store: released_dw.people}
columns:
  name: {type: string(40), scd: 1}
  city: {type: string(40), scd: 2}
  tier: {type: string(10), scd: 3, previous: previous_tier}
history: {version: version}
unknown_member: true
inferred: {flag: is_inferred}
deletes: {when_absent: true, flag: is_deleted}
