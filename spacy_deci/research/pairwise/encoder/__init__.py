"""The frozen encoder's forward pass, and the compact form in which its output is stored."""
