# Exact.
fact: Fact.Transaction
source:
  query: |
    -- The published load takes the version that was valid just before this time.
    SELECT *, DATEADD(microsecond, -1, [Last Modified When]) AS [Just Before] FROM Integration.Transaction_Staging
load: append
surrogate_key: {name: Transaction Key, type: bigint}
columns:
  Date Key: {type: date, nullable: false}
  WWI Customer Transaction ID: int
  WWI Supplier Transaction ID: int
  WWI Invoice ID: int
  WWI Purchase Order ID: int
  Supplier Invoice Number: string(20)
  Total Excluding Tax: {type: "decimal(18,2)", nullable: false}
  Tax Amount: {type: "decimal(18,2)", nullable: false}
  Total Including Tax: {type: "decimal(18,2)", nullable: false}
  Outstanding Balance: {type: "decimal(18,2)", nullable: false}
  Is Finalized: {type: boolean, nullable: false}
lookups:
  Customer Key: {dimension: Dimension.Customer, match: {WWI Customer ID: WWI Customer ID}, at: Just Before}
  Bill To Customer Key: {dimension: Dimension.Customer, match: {WWI Customer ID: WWI Bill To Customer ID}, at: Just Before}
  Supplier Key: {dimension: Dimension.Supplier, match: {WWI Supplier ID: WWI Supplier ID}, at: Just Before}
  Transaction Type Key: {dimension: Dimension.Transaction Type, match: {WWI Transaction Type ID: WWI Transaction Type ID}, at: Just Before}
  Payment Method Key: {dimension: Dimension.Payment Method, match: {WWI Payment Method ID: WWI Payment Method ID}, at: Just Before}
audit: {inserted_run: {name: Lineage Key, type: int}}
