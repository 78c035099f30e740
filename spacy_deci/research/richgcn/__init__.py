"""The RichGCN model of Tran Phu and Nguyen (2021), built on the pairwise model's graph and GCN."""
