# Exact.
fact: dbo.FactFinance
source: {table: stg.FactFinance}
load: replace_all
surrogate_key: {name: FinanceKey, type: int}
columns:
  Amount: {type: double, nullable: false}
  Date: timestamp
lookups:
  DateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: Date}, missing: fail}
  OrganizationKey: {dimension: dbo.DimOrganization, match: {OrganizationName: OrganizationName}, missing: fail}
  DepartmentGroupKey: {dimension: dbo.DimDepartmentGroup, match: {DepartmentGroupName: DepartmentGroupName}, missing: fail}
  ScenarioKey: {dimension: dbo.DimScenario, match: {ScenarioName: ScenarioName}, missing: fail}
  AccountKey: {dimension: dbo.DimAccount, match: {AccountCodeAlternateKey: AccountCodeAlternateKey}, missing: fail}
