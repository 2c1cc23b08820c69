# Exact.
fact: dbo.FactSalesQuota
source: {table: stg.FactSalesQuota}
load: replace_all
surrogate_key: {name: SalesQuotaKey, type: int}
columns:
  CalendarYear: {type: smallint, nullable: false}
  CalendarQuarter: {type: smallint, nullable: false}
  SalesAmountQuota: {type: "decimal(19,4)", nullable: false}
  Date: timestamp
lookups:
  EmployeeKey: {dimension: dbo.DimEmployee, match: {EmployeeNationalIDAlternateKey: EmployeeNationalIDAlternateKey}, at: Date, missing: fail}
  DateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: Date}, missing: fail}
