# Exact.
dimension: dbo.DimReseller
source: {table: stg.DimReseller}
business_key: {ResellerAlternateKey: string(15)}
surrogate_key: {name: ResellerKey, type: int}
columns:
  Phone: {type: string(25), scd: 1}
  BusinessType: {type: string(20), scd: 1, nullable: false}
  ResellerName: {type: string(50), scd: 1, nullable: false}
  NumberEmployees: {type: int, scd: 1}
  OrderFrequency: {type: string(1), scd: 1}
  OrderMonth: {type: smallint, scd: 1}
  FirstOrderYear: {type: int, scd: 1}
  LastOrderYear: {type: int, scd: 1}
  ProductLine: {type: string(50), scd: 1}
  AddressLine1: {type: string(60), scd: 1}
  AddressLine2: {type: string(60), scd: 1}
  AnnualSales: {type: "decimal(19,4)", scd: 1}
  BankName: {type: string(50), scd: 1}
  MinPaymentType: {type: smallint, scd: 1}
  MinPaymentAmount: {type: "decimal(19,4)", scd: 1}
  AnnualRevenue: {type: "decimal(19,4)", scd: 1}
  YearOpened: {type: int, scd: 1}
lookups:
  GeographyKey: {dimension: dbo.DimGeography, match: {City: City, StateProvinceCode: StateProvinceCode, CountryRegionCode: CountryRegionCode, PostalCode: PostalCode}, scd: 1, missing: fail, when_null: keep}
