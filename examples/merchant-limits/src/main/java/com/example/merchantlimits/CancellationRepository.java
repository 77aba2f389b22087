package com.example.merchantlimits;

import org.springframework.data.repository.CrudRepository;

interface CancellationRepository extends CrudRepository<Cancellation, Long> {}
