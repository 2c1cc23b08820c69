# Exact.
fact: Fact.Sale
source:
  query: |
    -- The published load takes the version that was valid just before this time.
    SELECT *, DATEADD(microsecond, -1, [Last Modified When]) AS [Just Before] FROM Integration.Sale_Staging
load: {replace_by: [WWI Invoice ID]}
surrogate_key: {name: Sale Key, type: bigint}
columns:
  Invoice Date Key: {type: date, nullable: false}
  Delivery Date Key: date
  WWI Invoice ID: {type: int, nullable: false}
  Description: {type: string(100), nullable: false}
  Package: {type: string(50), nullable: false}
  Quantity: {type: int, nullable: false}
  Unit Price: {type: "decimal(18,2)", nullable: false}
  Tax Rate: {type: "decimal(18,3)", nullable: false}
  Total Excluding Tax: {type: "decimal(18,2)", nullable: false}
  Tax Amount: {type: "decimal(18,2)", nullable: false}
  Profit: {type: "decimal(18,2)", nullable: false}
  Total Including Tax: {type: "decimal(18,2)", nullable: false}
  Total Dry Items: {type: int, nullable: false}
  Total Chiller Items: {type: int, nullable: false}
lookups:
  City Key: {dimension: Dimension.City, match: {WWI City ID: WWI City ID}, at: Just Before}
  Customer Key: {dimension: Dimension.Customer, match: {WWI Customer ID: WWI Customer ID}, at: Just Before}
  Bill To Customer Key: {dimension: Dimension.Customer, match: {WWI Customer ID: WWI Bill To Customer ID}, at: Just Before}
  Stock Item Key: {dimension: Dimension.Stock Item, match: {WWI Stock Item ID: WWI Stock Item ID}, at: Just Before}
  Salesperson Key: {dimension: Dimension.Employee, match: {WWI Employee ID: WWI Salesperson ID}, at: Just Before}
audit: {inserted_run: {name: Lineage Key, type: int}}
