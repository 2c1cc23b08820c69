# A feed, with splice, hash keys and a row hash.
dimension: released_dw.dim_account
source: {table: released_stg.account, effective_at: changed_at, order_by: position}
business_key: {code: string(10)}
surrogate_key: {name: account_key, strategy: hash}
columns:
  plan: {type: string(10), scd: 2}
  credit: {type: "decimal(9,2)", scd: 2}
history: {grain: timestamp, hash: row_hash}
deletes: {column: is_gone}
late: splice
