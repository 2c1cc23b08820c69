# Exact.
dimension: dbo.DimOrganization
source: {table: stg.DimOrganization}
business_key: {OrganizationName: string(50)}
surrogate_key: {name: OrganizationKey, type: int}
columns:
  PercentageOfOwnership: {type: string(16), scd: 1}
lookups:
  ParentOrganizationKey: {dimension: dbo.DimOrganization, match: {OrganizationName: ParentOrganizationName}, scd: 1, missing: fail, when_null: keep}
  CurrencyKey: {dimension: dbo.DimCurrency, match: {CurrencyAlternateKey: CurrencyAlternateKey}, scd: 1, missing: fail, when_null: keep}
