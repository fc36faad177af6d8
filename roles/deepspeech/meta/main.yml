---
galaxy_info:
  standalone: false
  description: Build DeepSpeech or Coqui STT, with the client and the Python binding
