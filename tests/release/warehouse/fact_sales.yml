fact: released_dw.fact_sales
source: {table: released_stg.sales}
key: {sale_id: int}
columns: {id: int, sold_on: date}
lookups:
  customer_key: {dimension: released_dw.dim_customer, match: {id: id}, at: sold_on, missing: infer, rekey: true}
