dimension: dw.dim_tariff
description: The history of each pass's price. No table points at it, so it needs no surrogate key.
source: {table: stg.tariff}
business_key: {pass: string(10)}
surrogate_key: false
columns:
  price: {type: "decimal(6,2)", scd: 2}
