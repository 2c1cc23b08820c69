# Exact.
fact: Fact.Order
source:
  query: |
    -- The published load takes the version that was valid just before this time.
    SELECT *, DATEADD(microsecond, -1, [Last Modified When]) AS [Just Before] FROM Integration.Order_Staging
load: {replace_by: [WWI Order ID]}
surrogate_key: {name: Order Key, type: bigint}
columns:
  Order Date Key: {type: date, nullable: false}
  Picked Date Key: date
  WWI Order ID: {type: int, nullable: false}
  WWI Backorder ID: int
  Description: {type: string(100), nullable: false}
  Package: {type: string(50), nullable: false}
  Quantity: {type: int, nullable: false}
  Unit Price: {type: "decimal(18,2)", nullable: false}
  Tax Rate: {type: "decimal(18,3)", nullable: false}
  Total Excluding Tax: {type: "decimal(18,2)", nullable: false}
  Tax Amount: {type: "decimal(18,2)", nullable: false}
  Total Including Tax: {type: "decimal(18,2)", nullable: false}
lookups:
  City Key: {dimension: Dimension.City, match: {WWI City ID: WWI City ID}, at: Just Before}
  Customer Key: {dimension: Dimension.Customer, match: {WWI Customer ID: WWI Customer ID}, at: Just Before}
  Stock Item Key: {dimension: Dimension.Stock Item, match: {WWI Stock Item ID: WWI Stock Item ID}, at: Just Before}
  Salesperson Key: {dimension: Dimension.Employee, match: {WWI Employee ID: WWI Salesperson ID}, at: Just Before}
  Picker Key: {dimension: Dimension.Employee, match: {WWI Employee ID: WWI Picker ID}, at: Just Before}
audit: {inserted_run: {name: Lineage Key, type: int}}
