dimension: dw.dim_identity
source: {table: stg.member}
business_key: {id: int}
surrogate_key: {name: member_key, strategy: identity}
columns: {city: {type: string(40), scd: 2}}
