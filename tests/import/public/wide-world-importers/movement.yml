# Near: a row that comes again unchanged keeps its lineage key.
fact: Fact.Movement
source:
  query: |
    -- The published load takes the version that was valid just before this time.
    SELECT *, DATEADD(microsecond, -1, [Last Modifed When]) AS [Just Before] FROM Integration.Movement_Staging
key: {WWI Stock Item Transaction ID: int}
surrogate_key: {name: Movement Key, type: bigint}
columns:
  Date Key: {type: date, nullable: false}
  WWI Invoice ID: int
  WWI Purchase Order ID: int
  Quantity: {type: int, nullable: false}
lookups:
  Stock Item Key: {dimension: Dimension.Stock Item, match: {WWI Stock Item ID: WWI Stock Item ID}, at: Just Before}
  Customer Key: {dimension: Dimension.Customer, match: {WWI Customer ID: WWI Customer ID}, at: Just Before}
  Supplier Key: {dimension: Dimension.Supplier, match: {WWI Supplier ID: WWI Supplier ID}, at: Just Before}
  Transaction Type Key: {dimension: Dimension.Transaction Type, match: {WWI Transaction Type ID: WWI Transaction Type ID}, at: Just Before}
audit: {updated_run: {name: Lineage Key, type: int}}
