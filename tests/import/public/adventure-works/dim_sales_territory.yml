# Exact.
dimension: dbo.DimSalesTerritory
source: {table: stg.DimSalesTerritory}
business_key: {SalesTerritoryAlternateKey: int}
surrogate_key: {name: SalesTerritoryKey, type: int}
columns:
  SalesTerritoryRegion: {type: string(50), scd: 1, nullable: false}
  SalesTerritoryCountry: {type: string(50), scd: 1, nullable: false}
  SalesTerritoryGroup: {type: string(50), scd: 1}
  SalesTerritoryImage: {type: binary, scd: 1}
