from ._as_mulan import as_mulan as as_mulan
