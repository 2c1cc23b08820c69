# Exact.
dimension: dbo.DimAccount
source: {table: stg.DimAccount}
business_key: {AccountCodeAlternateKey: int}
surrogate_key: {name: AccountKey, type: int}
columns:
  ParentAccountCodeAlternateKey: {type: int, scd: 1}
  AccountDescription: {type: string(50), scd: 1}
  AccountType: {type: string(50), scd: 1}
  Operator: {type: string(50), scd: 1}
  CustomMembers: {type: string(300), scd: 1}
  ValueType: {type: string(50), scd: 1}
  CustomMemberOptions: {type: string(200), scd: 1}
lookups:
  ParentAccountKey: {dimension: dbo.DimAccount, match: {AccountCodeAlternateKey: ParentAccountCodeAlternateKey}, scd: 1, missing: fail, when_null: keep}
