dialects: [tsql]
load_all: dbo.load_all
