# Short: a balance is worked out from the stored one before it.
fact: dbo.FactCashBalances
source: {table: stg.FactCashBalances}
load: append
columns:
  Cash: {type: "decimal(15,2)", nullable: false}
lookups:
  SK_CustomerID: {dimension: dbo.DimCustomer, match: {CustomerID: CustomerID}, at: DateValue, missing: fail}
  SK_AccountID: {dimension: dbo.DimAccount, match: {AccountID: AccountID}, at: DateValue, missing: fail}
  SK_DateID: {dimension: dbo.DimDate, match: {DateValue: DateValue}, missing: fail}
audit: {inserted_run: {name: BatchID, type: "decimal(5,0)"}}
