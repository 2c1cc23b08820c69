# Short: a customer's new version must give one to stored accounts that are not in the batch.
dimension: dbo.DimAccount
source: {table: stg.DimAccount, effective_at: EffectiveDate}
business_key: {AccountID: int}
surrogate_key: {name: SK_AccountID, type: int}
columns:
  Status: {type: string(10), scd: 2, nullable: false}
  AccountDesc: {type: string(50), scd: 2}
  TaxStatus: {type: int, scd: 2, nullable: false}
lookups:
  SK_BrokerID: {dimension: dbo.DimBroker, match: {BrokerID: BrokerID}, scd: 2, missing: fail}
  SK_CustomerID: {dimension: dbo.DimCustomer, match: {CustomerID: CustomerID}, scd: 2, missing: fail}
history:
  valid_from: EffectiveDate
  valid_to: EndDate
  current_flag: IsCurrent
  end: exclusive
  last_seen: false
audit: {inserted_run: {name: BatchID, type: int}}
