# Exact.
dimension: dbo.DimGeography
source: {table: stg.DimGeography}
business_key:
  City: string(30)
  StateProvinceCode: string(3)
  CountryRegionCode: string(3)
  PostalCode: string(15)
surrogate_key: {name: GeographyKey, type: int}
columns:
  StateProvinceName: {type: string(50), scd: 1}
  EnglishCountryRegionName: {type: string(50), scd: 1}
  SpanishCountryRegionName: {type: string(50), scd: 1}
  FrenchCountryRegionName: {type: string(50), scd: 1}
  IpAddressLocator: {type: string(15), scd: 1}
lookups:
  SalesTerritoryKey: {dimension: dbo.DimSalesTerritory, match: {SalesTerritoryAlternateKey: SalesTerritoryAlternateKey}, scd: 1, missing: fail, when_null: keep}
