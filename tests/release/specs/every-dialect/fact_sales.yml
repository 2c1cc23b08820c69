dimgen: 1
fact: dw.fact_sales
description: A fact with every kind of lookup.
source: {table: stg.sales}
key: {sale_id: bigint}
columns: {sold_at: timestamp, shop: string(10), buyer: {type: int, from: buyer_id, nullable: false, description: Who.}}
lookups:
  buyer_key:
    description: Who paid.
    dimension: dw.dim_feed
    match: {id: buyer_id, shop: shop}
    at: sold_at
    missing: infer
    fill: {city: buyer_city}
    outside_history: nearest
    rekey: {days: 30}
  reader_key: {dimension: dw.dim_reader, match: {shop: shop, id: buyer_id}, missing: fail, returns: durable_key}
  spellings_key:
    dimension: dw.dim_spellings
    match: {id: buyer_id}
    at: sold_at
    missing: unknown
    outside_history: missing
    returns: surrogate_key
    rekey: true
