# Exact.
dimension: dbo.DimCustomer
source: {table: stg.DimCustomer}
business_key: {CustomerAlternateKey: string(15)}
surrogate_key: {name: CustomerKey, type: int}
columns:
  Title: {type: string(8), scd: 1}
  FirstName: {type: string(50), scd: 1}
  MiddleName: {type: string(50), scd: 1}
  LastName: {type: string(50), scd: 1}
  NameStyle: {type: boolean, scd: 1}
  BirthDate: {type: date, scd: 1}
  MaritalStatus: {type: string(1), scd: 1}
  Suffix: {type: string(10), scd: 1}
  Gender: {type: string(1), scd: 1}
  EmailAddress: {type: string(50), scd: 1}
  YearlyIncome: {type: "decimal(19,4)", scd: 1}
  TotalChildren: {type: smallint, scd: 1}
  NumberChildrenAtHome: {type: smallint, scd: 1}
  EnglishEducation: {type: string(40), scd: 1}
  SpanishEducation: {type: string(40), scd: 1}
  FrenchEducation: {type: string(40), scd: 1}
  EnglishOccupation: {type: string(100), scd: 1}
  SpanishOccupation: {type: string(100), scd: 1}
  FrenchOccupation: {type: string(100), scd: 1}
  HouseOwnerFlag: {type: string(1), scd: 1}
  NumberCarsOwned: {type: smallint, scd: 1}
  AddressLine1: {type: string(120), scd: 1}
  AddressLine2: {type: string(120), scd: 1}
  Phone: {type: string(20), scd: 1}
  DateFirstPurchase: {type: date, scd: 1}
  CommuteDistance: {type: string(15), scd: 1}
lookups:
  GeographyKey: {dimension: dbo.DimGeography, match: {City: City, StateProvinceCode: StateProvinceCode, CountryRegionCode: CountryRegionCode, PostalCode: PostalCode}, scd: 1, missing: fail, when_null: keep}
