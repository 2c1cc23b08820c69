# Near: a closed version has the Status `Expired`, where the published rows have NULL.
dimension: dbo.DimProduct
source: {table: stg.DimProduct}
business_key: {ProductAlternateKey: string(25)}
surrogate_key: {name: ProductKey, type: int}
columns:
  WeightUnitMeasureCode: {type: string(3), scd: 2}
  SizeUnitMeasureCode: {type: string(3), scd: 2}
  EnglishProductName: {type: string(50), scd: 2, nullable: false}
  SpanishProductName: {type: string(50), scd: 2, nullable: false}
  FrenchProductName: {type: string(50), scd: 2, nullable: false}
  StandardCost: {type: "decimal(19,4)", scd: 2}
  FinishedGoodsFlag: {type: boolean, scd: 2, nullable: false}
  Color: {type: string(15), scd: 2, nullable: false}
  SafetyStockLevel: {type: smallint, scd: 2}
  ReorderPoint: {type: smallint, scd: 2}
  ListPrice: {type: "decimal(19,4)", scd: 2}
  Size: {type: string(50), scd: 2}
  SizeRange: {type: string(50), scd: 2}
  Weight: {type: double, scd: 2}
  DaysToManufacture: {type: int, scd: 2}
  ProductLine: {type: string(2), scd: 2}
  DealerPrice: {type: "decimal(19,4)", scd: 2}
  Class: {type: string(2), scd: 2}
  Style: {type: string(2), scd: 2}
  ModelName: {type: string(50), scd: 2}
  LargePhoto: {type: binary, scd: 2}
  EnglishDescription: {type: string(400), scd: 2}
  FrenchDescription: {type: string(400), scd: 2}
  ChineseDescription: {type: string(400), scd: 2}
  ArabicDescription: {type: string(400), scd: 2}
  HebrewDescription: {type: string(400), scd: 2}
  ThaiDescription: {type: string(400), scd: 2}
  GermanDescription: {type: string(400), scd: 2}
  JapaneseDescription: {type: string(400), scd: 2}
  TurkishDescription: {type: string(400), scd: 2}
lookups:
  ProductSubcategoryKey: {dimension: dbo.DimProductSubcategory, match: {ProductSubcategoryAlternateKey: ProductSubcategoryAlternateKey}, scd: 2, missing: fail, when_null: keep}
history:
  valid_from: StartDate
  valid_to: EndDate
  current_flag: {name: Status, values: [Current, Expired]}
  grain: timestamp
  end: exclusive
  open_end: null
