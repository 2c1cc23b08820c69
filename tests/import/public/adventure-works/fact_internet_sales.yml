# Exact.
fact: dbo.FactInternetSales
source: {table: stg.FactInternetSales}
key: {SalesOrderNumber: string(20), SalesOrderLineNumber: smallint}
columns:
  RevisionNumber: {type: smallint, nullable: false}
  OrderQuantity: {type: smallint, nullable: false}
  UnitPrice: {type: "decimal(19,4)", nullable: false}
  ExtendedAmount: {type: "decimal(19,4)", nullable: false}
  UnitPriceDiscountPct: {type: double, nullable: false}
  DiscountAmount: {type: double, nullable: false}
  ProductStandardCost: {type: "decimal(19,4)", nullable: false}
  TotalProductCost: {type: "decimal(19,4)", nullable: false}
  SalesAmount: {type: "decimal(19,4)", nullable: false}
  TaxAmt: {type: "decimal(19,4)", nullable: false}
  Freight: {type: "decimal(19,4)", nullable: false}
  CarrierTrackingNumber: string(25)
  CustomerPONumber: string(25)
  OrderDate: timestamp
  DueDate: timestamp
  ShipDate: timestamp
lookups:
  ProductKey: {dimension: dbo.DimProduct, match: {ProductAlternateKey: ProductAlternateKey}, at: OrderDate, missing: fail}
  OrderDateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: OrderDate}, missing: fail}
  DueDateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: DueDate}, missing: fail}
  ShipDateKey: {dimension: dbo.DimDate, match: {FullDateAlternateKey: ShipDate}, missing: fail}
  CustomerKey: {dimension: dbo.DimCustomer, match: {CustomerAlternateKey: CustomerAlternateKey}, missing: fail}
  PromotionKey: {dimension: dbo.DimPromotion, match: {PromotionAlternateKey: PromotionAlternateKey}, missing: fail}
  CurrencyKey: {dimension: dbo.DimCurrency, match: {CurrencyAlternateKey: CurrencyAlternateKey}, missing: fail}
  SalesTerritoryKey: {dimension: dbo.DimSalesTerritory, match: {SalesTerritoryAlternateKey: SalesTerritoryAlternateKey}, missing: fail}
