# Exact.
fact: Fact.Stock Holding
source:
  query: |
    -- The published load takes the item's last version, even if that has ended.
    SELECT *, CAST('99990101' AS date) AS [Far Ahead] FROM Integration.StockHolding_Staging
load: replace_all
surrogate_key: {name: Stock Holding Key, type: bigint}
columns:
  Quantity On Hand: {type: int, nullable: false}
  Bin Location: {type: string(20), nullable: false}
  Last Stocktake Quantity: {type: int, nullable: false}
  Last Cost Price: {type: "decimal(18,2)", nullable: false}
  Reorder Level: {type: int, nullable: false}
  Target Stock Level: {type: int, nullable: false}
lookups:
  Stock Item Key: {dimension: Dimension.Stock Item, match: {WWI Stock Item ID: WWI Stock Item ID}, at: Far Ahead, outside_history: nearest}
audit: {inserted_run: {name: Lineage Key, type: int}}
