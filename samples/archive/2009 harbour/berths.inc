Berths  STORAGE   2
