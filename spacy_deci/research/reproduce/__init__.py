"""The experiments that `deci table` runs, most of them from Tran Phu and Nguyen (2021)."""
