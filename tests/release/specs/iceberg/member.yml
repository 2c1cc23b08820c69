dimension: lake.dw.dim_member
source: {table: stg.member}
business_key: {id: int}
surrogate_key: member_key
columns: {city: {type: string(40), scd: 2}}
