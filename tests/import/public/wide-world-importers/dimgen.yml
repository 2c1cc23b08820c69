dialects: [tsql]
load_all: Integration.load_all
