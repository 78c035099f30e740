"""The temporal and causal classifier of Bethard and Martin (ACL 2008), for conjoined verbs."""
