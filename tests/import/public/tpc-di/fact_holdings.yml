# Near: keys that are copied from the trade's row need a join in the source.
fact: dbo.FactHoldings
source:
  query: |
    SELECT holding.*, trade.SK_CustomerID, trade.SK_AccountID, trade.SK_SecurityID, trade.SK_CompanyID,
        trade.SK_CloseDateID AS SK_DateID, trade.SK_CloseTimeID AS SK_TimeID, trade.TradePrice AS CurrentPrice
    FROM stg.FactHoldings AS holding
    JOIN dbo.DimTrade AS trade ON trade.TradeID = holding.CurrentTradeID
load: append
columns:
  TradeID: {type: int, nullable: false}
  CurrentTradeID: {type: int, nullable: false}
  CurrentPrice: "decimal(8,2)"
  CurrentHolding: {type: "decimal(6,0)", nullable: false}
  SK_CustomerID: int
  SK_AccountID: int
  SK_SecurityID: int
  SK_CompanyID: int
  SK_DateID: int
  SK_TimeID: int
audit: {inserted_run: {name: BatchID, type: "decimal(5,0)"}}
