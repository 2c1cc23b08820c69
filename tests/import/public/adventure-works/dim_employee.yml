# Near: a closed version has the Status `Expired`, where the published rows have NULL.
dimension: dbo.DimEmployee
source: {table: stg.DimEmployee}
business_key: {EmployeeNationalIDAlternateKey: string(15)}
surrogate_key: {name: EmployeeKey, type: int}
columns:
  ParentEmployeeNationalIDAlternateKey: {type: string(15), scd: 2}
  FirstName: {type: string(50), scd: 2, nullable: false}
  LastName: {type: string(50), scd: 2, nullable: false}
  MiddleName: {type: string(50), scd: 2}
  NameStyle: {type: boolean, scd: 2, nullable: false}
  Title: {type: string(50), scd: 2}
  HireDate: {type: date, scd: 2}
  BirthDate: {type: date, scd: 2}
  LoginID: {type: string(256), scd: 2}
  EmailAddress: {type: string(50), scd: 2}
  Phone: {type: string(25), scd: 2}
  MaritalStatus: {type: string(1), scd: 2}
  EmergencyContactName: {type: string(50), scd: 2}
  EmergencyContactPhone: {type: string(25), scd: 2}
  SalariedFlag: {type: boolean, scd: 2}
  Gender: {type: string(1), scd: 2}
  PayFrequency: {type: smallint, scd: 2}
  BaseRate: {type: "decimal(19,4)", scd: 2}
  VacationHours: {type: smallint, scd: 2}
  SickLeaveHours: {type: smallint, scd: 2}
  SalesPersonFlag: {type: boolean, scd: 2, nullable: false}
  DepartmentName: {type: string(50), scd: 2}
  EmployeePhoto: {type: binary, scd: 2}
  CurrentFlag: {type: boolean, scd: 1, nullable: false}
lookups:
  ParentEmployeeKey: {dimension: dbo.DimEmployee, match: {EmployeeNationalIDAlternateKey: ParentEmployeeNationalIDAlternateKey}, scd: 1, missing: fail, when_null: keep}
  SalesTerritoryKey: {dimension: dbo.DimSalesTerritory, match: {SalesTerritoryAlternateKey: SalesTerritoryAlternateKey}, scd: 2, missing: fail, when_null: keep}
history:
  valid_from: StartDate
  valid_to: EndDate
  current_flag: {name: Status, values: [Current, Expired]}
  grain: date
  end: inclusive
  open_end: null
