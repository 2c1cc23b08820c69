# Exact.
fact: dbo.FactResellerSales
source: {table: stg.FactResellerSales}
key: {SalesOrderNumber: string(20), SalesOrderLineNumber: smallint}
columns:
  RevisionNumber: smallint
  OrderQuantity: smallint
  UnitPrice: "decimal(19,4)"
  ExtendedAmount: "decimal(19,4)"
  UnitPriceDiscountPct: double
  DiscountAmount: double
  ProductStandardCost: "decimal(19,4)"
  TotalProductCost: "decimal(19,4)"
  SalesAmount: "decimal(19,4)"
  TaxAmt: "decimal(19,4)"
  Freight: "decimal(19,4)"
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
  ResellerKey: {dimension: dbo.DimReseller, match: {ResellerAlternateKey: ResellerAlternateKey}, missing: fail}
  EmployeeKey: {dimension: dbo.DimEmployee, match: {EmployeeNationalIDAlternateKey: EmployeeNationalIDAlternateKey}, at: OrderDate, missing: fail}
  PromotionKey: {dimension: dbo.DimPromotion, match: {PromotionAlternateKey: PromotionAlternateKey}, missing: fail}
  CurrencyKey: {dimension: dbo.DimCurrency, match: {CurrencyAlternateKey: CurrencyAlternateKey}, missing: fail}
  SalesTerritoryKey: {dimension: dbo.DimSalesTerritory, match: {SalesTerritoryAlternateKey: SalesTerritoryAlternateKey}, missing: fail}
