---
galaxy_info:
  standalone: false
  description: Install missing apt packages without endangering the board
