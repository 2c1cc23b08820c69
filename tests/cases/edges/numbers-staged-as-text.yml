about: Text is judged as the number that it spells, in a key, a value and a delete marker alike.
spec:
  dimension: dw.dim_product
  source: {table: stg.product}
  business_key: {id: bigint, weight: "decimal(5,2)"}
  surrogate_key: product_key
  columns:
    stock: {type: smallint, scd: 2}
  deletes: {column: gone}
source: [id, weight, stock, gone]
staged: {id: string, weight: string, stock: string, gone: string}
loads:
  - at: 2026-03-01
    rows:
      - ['9007199254740993', '0.250', '3.0', 'No']
      - ['07', '1', '4', null]
  - {at: 2026-03-02, rows: [['9007199254740993.5', '0.25', '3', 'n']], fails: bad_value}
  - {at: 2026-03-02, rows: [['7', '1.001', '4', 'n'], ['7', '1', '5', 'n']], fails: bad_value}
  - {at: 2026-03-02, rows: [['7', '1', '4.5', 'n']], fails: bad_value}
  - {at: 2026-03-02, rows: [['7', '1', '4', 'delete']], fails: bad_value}
  - {at: 2026-03-03, rows: [['7', '1', 'none left', ' YES ']]}
expect:
  columns: [id, weight, stock, valid_to]
  rows:
    - [9007199254740993, 0.25, 3, 9999-12-31]
    - [7, 1.00, 4, 2026-03-02]
