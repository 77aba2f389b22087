package com.example.flashsale;

import dev.headroom.NotAppliedException;
import dev.headroom.OutcomeUnknownException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** Errors as RFC 9457 problem details. */
@RestControllerAdvice
class Problems extends ResponseEntityExceptionHandler {
  /** Every request is safe to repeat, so all of these get the same answer. */
  @ExceptionHandler({
    NotAppliedException.class,
    OutcomeUnknownException.class,
    TransactionException.class,
    TransientDataAccessException.class,
    DataAccessResourceFailureException.class
  })
  ErrorResponse unavailable(RuntimeException e) {
    logger.warn("Answering 503: " + e);
    return ErrorResponse.builder(e, HttpStatus.SERVICE_UNAVAILABLE, "Send the same request again.")
        .header(HttpHeaders.RETRY_AFTER, "1")
        .build();
  }
}
