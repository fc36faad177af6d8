---
__tensorflow_job: "{{ __tensorflow_resolved.job }}"
__tensorflow_lease: "{{ cuda_lease if __tensorflow_job.cuda else '' }}"
