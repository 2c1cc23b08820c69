# Exact.
fact: Fact.Purchase
source:
  query: |
    -- The published load takes the version that was valid just before this time.
    SELECT *, DATEADD(microsecond, -1, [Last Modified When]) AS [Just Before] FROM Integration.Purchase_Staging
load: {replace_by: [WWI Purchase Order ID]}
surrogate_key: {name: Purchase Key, type: bigint}
columns:
  Date Key: {type: date, nullable: false}
  WWI Purchase Order ID: int
  Ordered Outers: {type: int, nullable: false}
  Ordered Quantity: {type: int, nullable: false}
  Received Outers: {type: int, nullable: false}
  Package: {type: string(50), nullable: false}
  Is Order Finalized: {type: boolean, nullable: false}
lookups:
  Supplier Key: {dimension: Dimension.Supplier, match: {WWI Supplier ID: WWI Supplier ID}, at: Just Before}
  Stock Item Key: {dimension: Dimension.Stock Item, match: {WWI Stock Item ID: WWI Stock Item ID}, at: Just Before}
audit: {inserted_run: {name: Lineage Key, type: int}}
