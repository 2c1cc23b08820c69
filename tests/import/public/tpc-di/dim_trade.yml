# Near: keys that are copied from the account's and the security's rows need joins in the source.
dimension: dbo.DimTrade
source:
  order_by: {name: CDC_DSN, type: bigint}
  query: |
    SELECT trade.*, account.SK_AccountID, account.SK_BrokerID, account.SK_CustomerID, listed.SK_SecurityID, listed.SK_CompanyID
    FROM stg.DimTrade AS trade
    JOIN dbo.DimAccount AS account ON account.AccountID = trade.AccountID AND account.IsCurrent = 1
    JOIN dbo.DimSecurity AS listed ON listed.Symbol = trade.Symbol AND listed.IsCurrent = 1
business_key: {TradeID: int}
surrogate_key: false
columns:
  Status: {type: string(10), scd: 1, nullable: false}
  Type: {type: string(12), scd: 1, nullable: false}
  CashFlag: {type: boolean, scd: 1, nullable: false}
  Quantity: {type: "decimal(6,0)", scd: 1, nullable: false}
  BidPrice: {type: "decimal(8,2)", scd: 1, nullable: false}
  ExecutedBy: {type: string(64), scd: 1, nullable: false}
  TradePrice: {type: "decimal(8,2)", scd: 1}
  Fee: {type: "decimal(10,2)", scd: 1}
  Commission: {type: "decimal(10,2)", scd: 1}
  Tax: {type: "decimal(10,2)", scd: 1}
  SK_BrokerID: {type: int, scd: 0}
  SK_SecurityID: {type: int, scd: 0}
  SK_CompanyID: {type: int, scd: 0}
  SK_CustomerID: {type: int, scd: 0}
  SK_AccountID: {type: int, scd: 0}
lookups:
  SK_CreateDateID: {dimension: dbo.DimDate, match: {DateValue: CreateDate}, missing: fail, when_null: keep, scd: 0}
  SK_CreateTimeID: {dimension: dbo.DimTime, match: {TimeValue: CreateTime}, missing: fail, when_null: keep, scd: 0}
  SK_CloseDateID: {dimension: dbo.DimDate, match: {DateValue: CloseDate}, missing: fail, when_null: keep, scd: 1}
  SK_CloseTimeID: {dimension: dbo.DimTime, match: {TimeValue: CloseTime}, missing: fail, when_null: keep, scd: 1}
audit: {inserted_run: {name: BatchID, type: "decimal(5,0)"}}
