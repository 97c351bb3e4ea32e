"""Rules that vote in the cells of a grid."""
