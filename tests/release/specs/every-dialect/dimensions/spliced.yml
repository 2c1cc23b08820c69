dimension: dw.dim_spliced
source: {table: stg.spliced, effective_at: {name: day, type: date}, order_by: position}
business_key: {token: uuid}
surrogate_key: {name: spliced_key, strategy: hash}
durable_key: token_key
columns: {state: {type: string(10), scd: 2}}
history: {grain: date, time_zone: Asia/Tokyo, end: exclusive, open_end: null, current_flag: false, change_reason: reason}
unknown_member: false
deletes: {column: is_gone}
late: splice
