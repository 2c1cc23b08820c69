dimension: dw.dim_sequence
source: {table: stg.member}
business_key: {id: int}
surrogate_key: {name: member_key, strategy: sequence}
columns: {city: {type: string(40), scd: 2}}
